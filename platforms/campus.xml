<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- Five unlike workstations in three buildings. Speeds and link figures are those of SimGrid's replay test of 2013.

       birch ~ alder ~ (north) ~ (centre) ~ (south) ~ cedar
                                    |          |
                                   elm        fir
  -->
  <zone id="campus" routing="Floyd">
    <host id="alder" speed="98.095Mf"/>
    <host id="birch" speed="76.296Mf"/>
    <host id="cedar" speed="76.296Mf"/>
    <host id="elm" speed="48.492Mf"/>
    <host id="fir" speed="48.492Mf"/>
    <router id="north"/>
    <router id="centre"/>
    <router id="south"/>

    <link id="alder-birch" bandwidth="7.20975MBps" latency="1.461517ms"/>
    <link id="alder-port" bandwidth="10.099625MBps" latency="479.78us"/>
    <link id="cedar-port" bandwidth="8.158MBps" latency="270.544us"/>
    <link id="elm-port" bandwidth="27.94625MBps" latency="278.066us"/>
    <link id="fir-port" bandwidth="11.618875MBps" latency="189.98us"/>
    <link id="north-trunk" bandwidth="34.285625MBps" latency="514.433us"/>
    <link id="core-switch" bandwidth="118.6825MBps" latency="136.931us"/>
    <link id="firewall" bandwidth="41.279125MBps" latency="59.904us"/>
    <link id="south-trunk" bandwidth="34.285625MBps" latency="514.433us"/>
    <link id="memory" bandwidth="498MBps" latency="15us" sharing_policy="FATPIPE"/>

    <route src="alder" dst="birch"><link_ctn id="alder-birch"/></route>
    <route src="alder" dst="north"><link_ctn id="alder-port"/></route>
    <route src="north" dst="centre"><link_ctn id="north-trunk"/></route>
    <route src="centre" dst="south">
      <link_ctn id="core-switch"/><link_ctn id="firewall"/><link_ctn id="south-trunk"/>
    </route>
    <route src="south" dst="cedar"><link_ctn id="cedar-port"/></route>
    <route src="centre" dst="elm"><link_ctn id="elm-port"/></route>
    <route src="south" dst="fir"><link_ctn id="fir-port"/></route>

    <route src="alder" dst="alder" symmetrical="NO"><link_ctn id="memory"/></route>
    <route src="birch" dst="birch" symmetrical="NO"><link_ctn id="memory"/></route>
    <route src="cedar" dst="cedar" symmetrical="NO"><link_ctn id="memory"/></route>
    <route src="elm" dst="elm" symmetrical="NO"><link_ctn id="memory"/></route>
    <route src="fir" dst="fir" symmetrical="NO"><link_ctn id="memory"/></route>
  </zone>
</platform>
