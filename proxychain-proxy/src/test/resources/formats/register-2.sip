REGISTER sip:example.com SIP/2.0
Supported: path
Path: <sip:pcp2-j6FDVQTGM2QCnEIAAAACYm9iG0gMla7NMs1-Uac8@192.0.2.1:5060;lr>
P-Asserted-Identity: <sip:bob@example.com>
Via: SIP/2.0/UDP 192.0.2.1:5060;branch=z9hG4bKee5da64f23f01-j6FDVQTGM2QCnELlDYGOmsuma1rQRZpWH-Im-RHM7A
Via: SIP/2.0/UDP 127.0.0.1:5070;branch=z9hG4bKr
Max-Forwards: 69
From: <sip:bob@example.com>;tag=a1
To: <sip:bob@example.com>
Call-ID: r
CSeq: 1 REGISTER
Contact: <sip:bob@127.0.0.1:5070>
Content-Length: 0

