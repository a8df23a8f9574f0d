INVITE sip:bob@192.168.1.20 SIP/2.0
Record-Route: <sip:pcd2-eY-hQ1UExjNkAZxBBMYzZAKcQs7URfcsTn0DFqj1wsavuH9lcafvonMbaA@192.0.2.1:5060;lr>
P-Asserted-Identity: <sip:alice@example.com>
Via: SIP/2.0/UDP 192.0.2.1:5060;branch=z9hG4bK0f7912a66d891-j6FDVQTGM2QBnEF6xzfrqFbjFSB81XryMp_Cg86log
Via: SIP/2.0/UDP 127.0.0.1:5070;branch=z9hG4bKcall-1
Max-Forwards: 69
From: <sip:alice@example.com>;tag=a1
To: <sip:bob@example.com>
Call-ID: call-1
CSeq: 1 INVITE
Contact: <sip:alice@127.0.0.1:5070>
Content-Length: 0

