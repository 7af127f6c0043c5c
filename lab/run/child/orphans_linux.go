package child

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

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
	return processTree()[os.Getpid()]
}

// processTree returns the children of every process.
func processTree() map[int][]int {
	tree := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// proc_pid_stat(5): "pid (name) state ppid …", where the name may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 1 {
			parent, _ := strconv.Atoi(fields[1])
			tree[parent] = append(tree[parent], pid)
		}
	}
	return tree
}

// killDescendants kills a command's processes, those outside its group too: the ones below it, and its orphans.
// It returns all but the command's own.
func killDescendants(command int, uniqueEnv string) []int {
	tree := processTree()
	orphans := slices.DeleteFunc(childrenWith(tree, uniqueEnv), func(pid int) bool { return pid == command })
	return killTrees(tree, append([]int{command}, orphans...))[1:]
}

// killOrphans kills what is left of a command whose own process has ended, and returns that.
func killOrphans(uniqueEnv string) []int {
	tree := processTree()
	return killTrees(tree, childrenWith(tree, uniqueEnv))
}

// childrenWith returns the children of this process, adopted ones too, that have a variable in their environment.
func childrenWith(tree map[int][]int, variable string) (found []int) {
	for _, pid := range tree[os.Getpid()] {
		environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
		if variable != "" && slices.Contains(strings.Split(string(environment), "\x00"), variable) {
			found = append(found, pid)
		}
	}
	return found
}

// killTrees kills parents first, so that none sees a child die and acts on it.
func killTrees(tree map[int][]int, doomed []int) []int {
	for i := 0; i < len(doomed); i++ {
		_ = unix.Kill(doomed[i], unix.SIGKILL)
		doomed = append(doomed, tree[doomed[i]]...)
	}
	return doomed
}

// reap waits for the killed processes of a command's group, and for the given ones, that this process has adopted.
// As zombies they would pass for alive, and a lock file that names one would stop the command's next run.
func reap(group int, others []int, deadline time.Time) {
	for _, pid := range append(append([]int{-group}, others...), -group) {
		for time.Now().Before(deadline) {
			found, err := unix.Wait4(pid, nil, unix.WNOHANG, nil)
			if errors.Is(err, unix.ECHILD) {
				break
			}
			if found <= 0 {
				time.Sleep(time.Millisecond)
			}
		}
	}
}
