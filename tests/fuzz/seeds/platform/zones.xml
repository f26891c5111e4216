<platform version="4.1">
  <config><prop id="smpi/bw_factor" value="0:1"/></config>
  <zone id="Z" routing="Dijkstra">
    <zone id="A" routing="Cluster">
      <include file="part.xml"/>
      <host id="a" speed="1Gf,2Gf" pstate="1" core="2" speed_file="load.txt"><prop id="k" value="v"/></host>
      <router id="r"/>
      <link id="s" bandwidth="1GBps" latency="1us" sharing_policy="SPLITDUPLEX" bandwidth_file="load.txt"/>
      <host_link id="a" up="s_UP" down="s_DOWN"/>
      <cabinet id="k" prefix="k" suffix="" radical="1-2,5" speed="1f" bw="1Bps" lat="0"/>
      <backbone id="bb" bandwidth="1GBps" latency="1us"/>
    </zone>
    <zone id="B" routing="Vivaldi">
      <peer id="p" coordinates="1 2 3" speed="1f" bw_in="1Bps" bw_out="2Bps"/>
      <peer id="q" coordinates="4 5 6" speed="1f" bw_in="1Bps" bw_out="2Bps"/>
    </zone>
    <cluster id="C" prefix="c" suffix="" radical="0-7" speed="1f" bw="1Bps" lat="0" limiter_link="2Bps"
             topology="FAT_TREE" topo_parameters="2;2,3;2,2;2,1"/>
    <zoneRoute src="A" dst="B" gw_src="r" gw_dst="p"><link_ctn id="s" direction="UP"/></zoneRoute>
    <zoneRoute src="B" dst="C" gw_src="q" gw_dst="c1" symmetrical="NO"><link_ctn id="bb"/></zoneRoute>
    <bypassZoneRoute src="C" dst="A" gw_src="c0" gw_dst="a"><link_ctn id="bb"/></bypassZoneRoute>
  </zone>
  <trace id="t" periodicity="5">1 0
  2 1
  </trace>
  <trace_connect kind="LINK_AVAIL" trace="t" element="s"/>
</platform>
