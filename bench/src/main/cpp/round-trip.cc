// Usage: round-trip COUNT   Under with-hosts, prints the milliseconds of each round trip of a byte between two hosts.
#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>

#include "harness.h"

// A socket stays in the namespace that it was made in, so one thread can play both ends.
int socketOn(int host) {
  std::string path = "/run/netns/host" + std::to_string(host);
  require(setns(open(path.c_str(), O_RDONLY), CLONE_NEWNET) == 0, path.c_str());
  return socket(AF_INET, SOCK_STREAM, 0);
}

void pass(int from, int to) {
  char byte = 0;
  require(write(from, &byte, 1) == 1 && read(to, &byte, 1) == 1, "round trip");
}

int main(int argc, char** argv) {
  sockaddr_in firstHost{AF_INET, 0, {inet_addr("10.77.0.2")}, {}};
  auto address = reinterpret_cast<sockaddr*>(&firstHost);
  socklen_t length = sizeof firstHost;
  int server = socketOn(0);
  require(bind(server, address, length) == 0 && listen(server, 1) == 0 && getsockname(server, address, &length) == 0,
          "listen");
  int near = socketOn(1);
  require(connect(near, address, length) == 0, "connect");
  int far = accept(server, nullptr, nullptr);
  for (int left = std::atoi(argv[1]); left > 0; left--) {
    auto start = std::chrono::steady_clock::now();
    pass(near, far);
    pass(far, near);
    std::printf("%f\n", std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
}
