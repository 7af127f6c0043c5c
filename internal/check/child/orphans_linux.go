package child

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// AdoptOrphans makes this process the parent of each descendant whose own parent ends, which is how it
// keeps hold of those that leave their command's group. The function that it returns kills every child
// that this process has gained since, so it is for a program's last moment.
func AdoptOrphans() (kill func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // where it is refused, the groups are still killed
	spared := children()                                    // a shell's, if it made some and then became this program
	return func() {
		// Each round's deaths hand over the next generation.
		for found := true; found; {
			found = false
			for _, pid := range children() {
				if slices.Contains(spared, pid) {
					continue
				}
				found = true
				if unix.Kill(pid, unix.SIGKILL) != nil {
					spared = append(spared, pid) // another user's
					continue
				}
				_, _ = unix.Wait4(pid, nil, 0, nil) // if this is interrupted, the next round finds it again
			}
		}
	}
}

func children() []int {
	if unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == unix.ECHILD {
		return nil
	}
	var pids []int
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// proc_pid_stat(5): "pid (name) state ppid …", where the name may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) > 1 && fields[1] == self {
			pids = append(pids, pid)
		}
	}
	return pids
}
