package child

import (
	"errors"
	"os"
	"os/exec"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// start runs the command in a job object. Closing the job, or this process ending, ends all that is in it.
func start(cmd *exec.Cmd) (killGroup func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	if err := confine(cmd.Process, job); err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait(), windows.CloseHandle(job))
	}
	return func() { _ = windows.CloseHandle(job) }, nil
}

func confine(process *os.Process, job windows.Handle) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	var assigned error
	err = process.WithHandle(func(handle uintptr) { assigned = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return errors.Join(err, assigned)
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// AdoptOrphans does nothing here: no process leaves its job.
func AdoptOrphans() (kill func()) { return func() {} }

func killDescendants(int, string) []int { return nil }

func killOrphans(string) []int { return nil }

func reap(int, []int, time.Time) {}

// Shell returns the command that runs a line of the system's shell.
func Shell(line string) []string { return []string{"cmd", "/C", line} }
