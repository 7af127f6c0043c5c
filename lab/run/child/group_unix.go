//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// start runs the command in a session of its own. That gives it a process group to signal as one, and no
// terminal to wait on or write to.
func start(cmd *exec.Cmd) (killGroup func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start() // an empty group is an error
}

func exitCode(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// Shell returns the command that runs a line of the system's shell.
func Shell(line string) []string { return []string{"sh", "-c", line} }
