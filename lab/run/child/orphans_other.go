//go:build unix && !linux

package child

import (
	"syscall"
	"time"
)

func dieWithParent(*syscall.SysProcAttr) {}

// AdoptOrphans does nothing on this system, where a process that leaves its group cannot be followed.
func AdoptOrphans() (kill func()) { return func() {} }

func killDescendants(int, string) []int { return nil }

func killOrphans(string) []int { return nil }

func reap(int, []int, time.Time) {}
