"""A proxy for one CONNECT, which it joins to the loopback port in its argument.

It prints its own port, and then the request.
"""

import select
import socket
import sys

with socket.create_server(("127.0.0.1", 0)) as listener:
    print(listener.getsockname()[1], flush=True)
    client, _ = listener.accept()

request = b""
while not request.endswith(b"\r\n\r\n") and (byte := client.recv(1)):
    request += byte
print(request.decode(), flush=True)

with client, socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as service:
    client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
    while True:
        source = select.select([client, service], [], [])[0][0]
        if not (data := source.recv(65536)):
            break
        (service if source is client else client).sendall(data)
