//go:build !unix

package cluster

import "syscall"

func account(string) (*syscall.SysProcAttr, error) { return nil, nil }
