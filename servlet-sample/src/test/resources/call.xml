<?xml version="1.0" encoding="UTF-8"?>
<scenario name="A call whose INVITE and BYE are both challenged">
  <send retrans="500"><![CDATA[
    INVITE sip:bob@example.com SIP/2.0
    Via: SIP/2.0/UDP [local_ip]:[local_port];branch=z9hG4bK-[pid]-[call_number]-first
    From: <sip:alice@example.com>;tag=[pid]-[call_number]
    To: <sip:bob@example.com>
    Call-ID: [call_id]
    CSeq: 1 INVITE
    Max-Forwards: 70
    Contact: <sip:alice@[local_ip]:[local_port]>
    Content-Length: 0
  ]]></send>
  <recv response="100" optional="true"/>
  <recv response="407" auth="true"/>

  <send><![CDATA[
    ACK sip:bob@example.com SIP/2.0
    Via: SIP/2.0/UDP [local_ip]:[local_port];branch=z9hG4bK-[pid]-[call_number]-first
    From: <sip:alice@example.com>;tag=[pid]-[call_number]
    To: <sip:bob@example.com>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 1 ACK
    Max-Forwards: 70
    Content-Length: 0
  ]]></send>
  <send retrans="500"><![CDATA[
    INVITE sip:bob@example.com SIP/2.0
    Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
    From: <sip:alice@example.com>;tag=[pid]-[call_number]
    To: <sip:bob@example.com>
    Call-ID: [call_id]
    CSeq: 2 INVITE
    Max-Forwards: 70
    Contact: <sip:alice@[local_ip]:[local_port]>
    [authentication]
    Content-Length: 0
  ]]></send>
  <recv response="100" optional="true"/>
  <recv response="200" rrs="true"/>

  <send><![CDATA[
    ACK [next_url] SIP/2.0
    Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
    From: <sip:alice@example.com>;tag=[pid]-[call_number]
    To: <sip:bob@example.com>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 2 ACK
    Max-Forwards: 70
    [routes]
    Content-Length: 0
  ]]></send>
  <send retrans="500"><![CDATA[
    BYE [next_url] SIP/2.0
    Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
    From: <sip:alice@example.com>;tag=[pid]-[call_number]
    To: <sip:bob@example.com>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 3 BYE
    Max-Forwards: 70
    [routes]
    Content-Length: 0
  ]]></send>
  <recv response="407" auth="true"/>

  <send retrans="500"><![CDATA[
    BYE [next_url] SIP/2.0
    Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
    From: <sip:alice@example.com>;tag=[pid]-[call_number]
    To: <sip:bob@example.com>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 4 BYE
    Max-Forwards: 70
    [routes]
    [authentication]
    Content-Length: 0
  ]]></send>
  <recv response="200"/>
</scenario>
