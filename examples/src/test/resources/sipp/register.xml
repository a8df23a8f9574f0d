<?xml version="1.0" encoding="UTF-8"?>
<scenario name="A registration">
  <send retrans="500"><![CDATA[
    REGISTER sip:example.com SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    Max-Forwards: 70
    From: <sip:alice@example.com>;tag=[pid]
    To: <sip:alice@example.com>
    Call-ID: [call_id]
    CSeq: 1 REGISTER
    Contact: <sip:alice@[local_ip]:[local_port];transport=[transport]>
    Expires: 60
    Content-Length: 0
  ]]></send>
  <recv response="401" auth="true"/>

  <send retrans="500"><![CDATA[
    REGISTER sip:example.com SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    Max-Forwards: 70
    From: <sip:alice@example.com>;tag=[pid]
    To: <sip:alice@example.com>
    Call-ID: [call_id]
    CSeq: 2 REGISTER
    Contact: <sip:alice@[local_ip]:[local_port];transport=[transport]>
    Expires: 60
    [authentication]
    Content-Length: 0
  ]]></send>
  <recv response="200"/>
</scenario>
