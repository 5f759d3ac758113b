package io.walpress.embedded;

import io.walpress.codec.WalpressException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The only address that embedded servers listen on. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private Loopback() {}

  public static int freePort() {
    return checkFree(0);
  }

  /** Returns the port if nothing listens on it, or some such port for 0. */
  public static int checkFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getAllByName(HOST)[0])) {
      return socket.getLocalPort();
    } catch (IOException | IllegalArgumentException e) {
      throw new WalpressException("cannot listen on port " + port + ": " + e.getMessage(), e);
    }
  }
}
