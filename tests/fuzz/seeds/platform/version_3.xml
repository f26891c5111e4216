<platform version="3">
  <AS id="Z" routing="Full">
    <AS id="A" routing="Full">
      <host id="a" power="1e9" availability="0.5"/>
      <host id="b" power="1e9" state="OFF"/>
      <link id="1" bandwidth="1e6" sharing_policy="FATPIPE"/>
      <route src="a" dst="b"><link_ctn id="1"/></route>
      <route src="b" dst="a"><link_ctn id="1"/></route>
      <bypassRoute src="a" dst="b"><link_ctn id="1"/></bypassRoute>
    </AS>
    <cluster id="C" prefix="c" suffix="" radical="0-1" power="1" bw="1" lat="0" bb_bw="2" state_file="load.txt"/>
    <cluster id="D" prefix="d" suffix="" radical="0-11" power="1" bw="1" lat="0" topology="DRAGONFLY"
             topo_parameters="3,1;2,2;2,3;1"/>
    <ASroute src="A" dst="C" gw_src="a" gw_dst="cC_router"><link_ctn id="1"/></ASroute>
  </AS>
</platform>
