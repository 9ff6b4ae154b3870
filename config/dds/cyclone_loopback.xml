<?xml version="1.0" encoding="UTF-8"?>
<!-- Cyclone DDS on 127.0.0.1 only. By default it would find no more than ten processes there. -->
<CycloneDDS xmlns="https://cdds.io/config">
  <Domain id="any">
    <General>
      <Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>
      <AllowMulticast>false</AllowMulticast>
      <MaxMessageSize>65500B</MaxMessageSize>
    </General>
    <Discovery>
      <ParticipantIndex>auto</ParticipantIndex>
      <MaxAutoParticipantIndex>119</MaxAutoParticipantIndex>
      <Peers><Peer address="127.0.0.1"/></Peers>
    </Discovery>
    <Internal><SocketReceiveBufferSize max="16MB"/></Internal>
  </Domain>
</CycloneDDS>
