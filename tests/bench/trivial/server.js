'use strict';
// As little work as a JSON server can do, so that the client's cost shows.

const http = require('node:http');

let lastId = 0;

const server = http.createServer((request, response) => {
  request.resume();
  request.on('end', () => {
    const id = Number(request.url?.split('/')[2] ?? ++lastId);
    const body = JSON.stringify({ id, stock: 1 });
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': body.length });
    response.end(body);
  });
});
server.listen(Number(process.env.PORT), '127.0.0.1');
