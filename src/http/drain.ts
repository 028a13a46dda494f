import type { Server } from "node:http";
import type { Socket } from "node:net";

/**
 * Makes a closing server end each connection once its answers have been sent. Node's own rule waits for ever on the
 * spare connections that browsers open, keeps busy ones alive afterwards, and cuts an answer that is still being sent.
 */
export function drainOnClose(server: Server): void {
  const connections = new Map<Socket, { unanswered: number }>();
  server.on("connection", (socket) => {
    connections.set(socket, { unanswered: 0 });
    socket.once("close", () => connections.delete(socket));
  });
  server.prependListener("request", ({ socket }, response) => {
    const connection = connections.get(socket);
    if (!connection) return;
    connection.unanswered++;
    response.once("close", () => {
      if (--connection.unanswered === 0 && !server.listening) socket.destroySoon();
    });
  });
  server.closeIdleConnections = () => {
    for (const [socket, { unanswered }] of connections) if (unanswered === 0) socket.destroy();
  };
}
