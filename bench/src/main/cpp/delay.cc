// Usage: delay MICROSECONDS NEAR FAR [NEAR FAR]...   The wires of with-hosts.
// It makes each pair of tap devices, prints a line, and carries their frames until its standard input ends. A frame
// from FAR to NEAR is held for that time, and one from NEAR to FAR goes at once.
#include <fcntl.h>
#include <linux/if.h>
#include <linux/if_tun.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include <deque>

#include "harness.h"

using Clock = std::chrono::steady_clock;

// A frame of 64 KiB and its headers.
constexpr size_t kMaxFrameBytes = 66 << 10;

// Past this a frame is dropped, as by a switch. Shaped links never come near it.
constexpr size_t kMaxHeldFrames = 16 << 10;

struct HeldFrame {
  Clock::time_point due;
  int target;
  std::string bytes;
};

// With these offloads TCP hands over 64 KiB at a time, as it does to a veth pair, so the wire needs little processor time.
int openTap(const std::string& name) {
  int tap = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
  ifreq request{};
  request.ifr_flags = IFF_TAP | IFF_NO_PI | IFF_VNET_HDR;
  name.copy(request.ifr_name, IFNAMSIZ - 1);
  require(tap >= 0 && ioctl(tap, TUNSETIFF, &request) == 0 && ioctl(tap, TUNSETOFFLOAD, TUN_F_CSUM | TUN_F_TSO4) == 0,
          "/dev/net/tun");
  return tap;
}

// A device that is not up yet refuses the frame.
void deliver(int tap, const char* bytes, size_t count) {
  require(write(tap, bytes, count) >= 0 || errno == EIO, "write");
}

int main(int argc, char** argv) {
  std::chrono::microseconds delay(std::atoi(argv[1]));
  std::vector<pollfd> ends;
  for (int i = 2; i < argc; i++) {
    ends.push_back({openTap(argv[i]), POLLIN, 0});
  }
  size_t taps = ends.size();
  ends.push_back({STDIN_FILENO, POLLIN, 0});
  // By default the kernel may end a sleep 50 microseconds late.
  prctl(PR_SET_TIMERSLACK, 1);
  std::puts("ready");
  std::fflush(stdout);

  std::deque<HeldFrame> held;
  std::vector<char> frame(kMaxFrameBytes);
  while (ends.back().revents == 0) {
    long nanos = held.empty() ? 0 : std::max(0L, std::chrono::nanoseconds(held.front().due - Clock::now()).count());
    timespec limit{nanos / 1'000'000'000, nanos % 1'000'000'000};
    require(ppoll(ends.data(), ends.size(), held.empty() ? nullptr : &limit, nullptr) >= 0, "ppoll");
    for (size_t end = 0; end < taps; end++) {
      int other = ends[end ^ 1].fd;
      for (ssize_t count; ends[end].revents != 0 && (count = read(ends[end].fd, frame.data(), frame.size())) > 0;) {
        if (end % 2 == 0) {
          deliver(other, frame.data(), count);
        } else if (held.size() < kMaxHeldFrames) {
          held.push_back({Clock::now() + delay, other, std::string(frame.data(), count)});
        }
      }
    }
    for (; !held.empty() && held.front().due <= Clock::now(); held.pop_front()) {
      deliver(held.front().target, held.front().bytes.data(), held.front().bytes.size());
    }
  }
}
