REGISTER sip:example.com SIP/2.0
Via: SIP/2.0/UDP 192.0.2.1:5060;branch=z9hG4bKee5da64f23f01-j6FDVQTGM2QCnELlDYGOmsuma1rQRZpWH-Im-RHM7A
Supported: path
Path: <sip:pcp1-j6FDVQTGM2QCnEJib2JSQqz9wNdKrEYAyw4@192.0.2.1:5060;lr>
P-Asserted-Identity: <sip:bob@example.com>
Max-Forwards: 69
Via: SIP/2.0/UDP 127.0.0.1:5070;branch=z9hG4bKr
From: <sip:bob@example.com>;tag=a1
To: <sip:bob@example.com>
Call-ID: r
CSeq: 1 REGISTER
Contact: <sip:bob@127.0.0.1:5070>
Content-Length: 0

