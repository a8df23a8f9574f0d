<?xml version="1.0" encoding="UTF-8"?>
<scenario name="A call whose INVITE and BYE are both challenged">
  <send retrans="500"><![CDATA[
    INVITE sip:bob@example.com SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=z9hG4bK-[pid]-first
    Max-Forwards: 70
    From: <sip:[caller]>;tag=[pid]
    To: <sip:bob@example.com>
    Call-ID: [call_id]
    CSeq: 1 INVITE
    Contact: <sip:alice@[local_ip]:[local_port];transport=[transport]>
    Content-Length: 0
  ]]></send>
  <recv response="100" optional="true"/>
  <recv response="407" auth="true"/>
  <send><![CDATA[
    ACK sip:bob@example.com SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=z9hG4bK-[pid]-first
    Max-Forwards: 70
    From: <sip:[caller]>;tag=[pid]
    To: <sip:bob@example.com>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 1 ACK
    Content-Length: 0
  ]]></send>

  <send retrans="500"><![CDATA[
    INVITE sip:bob@example.com SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    Max-Forwards: 70
    From: <sip:[caller]>;tag=[pid]
    To: <sip:bob@example.com>
    Call-ID: [call_id]
    CSeq: 2 INVITE
    Contact: <sip:alice@[local_ip]:[local_port];transport=[transport]>
    [authentication]
    P-Asserted-Identity: <sip:mallory@example.com>
    Content-Type: application/sdp
    Content-Length: [len]

    v=0
    o=- 1 1 IN IP4 [local_ip]
    s=-
    c=IN IP4 [media_ip]
    t=0 0
    m=audio [media_port] RTP/AVP 0
  ]]></send>
  <recv response="100" optional="true"/>
  <recv response="180" optional="true"/>
  <recv response="200" rrs="true"/>
  <send><![CDATA[
    ACK [next_url] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    Max-Forwards: 70
    From: <sip:[caller]>;tag=[pid]
    To: <sip:bob@example.com>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 2 ACK
    [routes]
    Content-Length: 0
  ]]></send>

  <send retrans="500"><![CDATA[
    BYE [next_url] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    Max-Forwards: 70
    From: <sip:[caller]>;tag=[pid]
    To: <sip:bob@example.com>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 3 BYE
    [routes]
    Content-Length: 0
  ]]></send>
  <recv response="407" auth="true"/>
  <send retrans="500"><![CDATA[
    BYE [next_url] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    Max-Forwards: 70
    From: <sip:[caller]>;tag=[pid]
    To: <sip:bob@example.com>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 4 BYE
    [routes]
    [authentication]
    Content-Length: 0
  ]]></send>
  <recv response="200"/>
</scenario>
