// Kills a process at the worst moment: when a connection to it is made, but not yet accepted.
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { time_to_act_us = 200000 };

static _Atomic pid_t victim = 0;

void kill_at_next_connect(pid_t pid) {
  kill(pid, SIGSTOP);
  usleep(time_to_act_us);
  victim = pid;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int connect(int socket, const struct sockaddr* address, socklen_t length) {
  const long result = syscall(SYS_connect, socket, address, length);
  if (victim != 0 && address->sa_family != AF_UNIX) {
    kill(victim, SIGKILL);
    victim = 0;
    usleep(time_to_act_us);
  }
  return (int)result;
}
