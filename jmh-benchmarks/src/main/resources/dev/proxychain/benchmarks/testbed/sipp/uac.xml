<?xml version="1.0" encoding="UTF-8"?>
<!-- A call whose INVITE is challenged. Needs the keys realm and target, and an injection file
     with each user's name and authentication keyword. -->
<scenario name="Digest caller">
  <nop>
    <action>
      <gettimeofday assign_to="invitedSeconds,invitedMicros"/>
    </action>
  </nop>
  <send retrans="500">
    <![CDATA[
      INVITE sip:[target] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=z9hG4bK-[pid]-[call_number]-1
      Max-Forwards: 70
      From: <sip:[field0]@[realm]>;tag=[pid]-[call_number]
      To: <sip:callee@[realm]>
      Call-ID: [call_id]
      CSeq: 1 INVITE
      Contact: <sip:[field0]@[local_ip]:[local_port]>
      Content-Type: application/sdp
      Content-Length: [len]

      v=0
      o=- 1 1 IN IP4 [local_ip]
      s=-
      c=IN IP4 [media_ip]
      t=0 0
      m=audio [media_port] RTP/AVP 0
    ]]>
  </send>
  <recv response="407" auth="true"/>
  <send>
    <![CDATA[
      ACK sip:[target] SIP/2.0
      [last_Via:]
      Max-Forwards: 70
      [last_From:]
      [last_To:]
      Call-ID: [call_id]
      CSeq: 1 ACK
      Content-Length: 0
    ]]>
  </send>

  <send retrans="500">
    <![CDATA[
      INVITE sip:[target] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=z9hG4bK-[pid]-[call_number]-2
      Max-Forwards: 70
      From: <sip:[field0]@[realm]>;tag=[pid]-[call_number]
      To: <sip:callee@[realm]>
      Call-ID: [call_id]
      CSeq: 2 INVITE
      Contact: <sip:[field0]@[local_ip]:[local_port]>
      [field1]
      Content-Type: application/sdp
      Content-Length: [len]

      v=0
      o=- 1 1 IN IP4 [local_ip]
      s=-
      c=IN IP4 [media_ip]
      t=0 0
      m=audio [media_port] RTP/AVP 0
    ]]>
  </send>
  <recv response="100" optional="true"/>
  <recv response="180" optional="true"/>
  <recv response="200" rrs="true">
    <action>
      <gettimeofday assign_to="answeredSeconds,answeredMicros"/>
    </action>
  </recv>
  <send>
    <![CDATA[
      ACK [next_url] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=z9hG4bK-[pid]-[call_number]-3
      [routes]
      Max-Forwards: 70
      From: <sip:[field0]@[realm]>;tag=[pid]-[call_number]
      To: <sip:callee@[realm]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 2 ACK
      Content-Length: 0
    ]]>
  </send>

  <send retrans="500">
    <![CDATA[
      BYE [next_url] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=z9hG4bK-[pid]-[call_number]-4
      [routes]
      Max-Forwards: 70
      From: <sip:[field0]@[realm]>;tag=[pid]-[call_number]
      To: <sip:callee@[realm]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: 3 BYE
      Content-Length: 0
    ]]>
  </send>
  <recv response="200">
    <action>
      <!-- CallLog reads this. SIPp's own response times are whole milliseconds. -->
      <log message="completed [call_number] [$invitedSeconds] [$invitedMicros] [$answeredSeconds] [$answeredMicros]"/>
    </action>
  </recv>
</scenario>
