//go:build unix

package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// guardScript is run beside the command. It reads lists of process groups, and
// kills the last when its input ends, as it does however this process ends.
const guardScript = `trap '' HUP INT TERM; while read -r line; do groups=$line; done; kill -s KILL -- $groups`

// How often the command is looked at for groups that it has made, as timeout and setsid do.
const (
	firstLook = 5 * time.Millisecond
	lastLook  = 200 * time.Millisecond
)

// Start starts a command that was made with a context. The command and all
// that it starts are killed when that ends, on release, and when this process dies.
func Start(cmd *exec.Cmd) (release func(), err error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	orders, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	guarded := err == nil // a system without a shell still has the group killed on release
	ctx, stop := context.WithCancel(context.Background())
	dismiss := func() {
		if stop(); guarded {
			_ = orders.Close()
			_ = guard.Wait()
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error {
		stop()
		return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	if err := cmd.Start(); err != nil {
		dismiss()
		return nil, err
	}
	done := make(chan struct{})
	groups := []int{-cmd.Process.Pid}
	tell := func() {
		if guarded {
			fmt.Fprintln(orders, strings.Trim(fmt.Sprint(groups), "[]"))
		}
	}
	tell()
	go func() {
		defer close(done)
		for pause := firstLook; ctx.Err() == nil; pause = min(2*pause, lastLook) {
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
			// A group that has emptied is dropped, before its number can pass to a stranger.
			groups = slices.DeleteFunc(groups, func(group int) bool { return syscall.Kill(group, 0) != nil })
			if slices.Contains(groups, -cmd.Process.Pid) {
				groups = addGroups(groups, cmd.Process.Pid)
			}
			tell()
		}
		for _, group := range groups {
			_ = syscall.Kill(group, syscall.SIGKILL)
		}
		groups = nil
		tell()
	}()
	return func() {
		stop()
		<-done
		dismiss()
	}, nil
}

// addGroups adds the groups that a process's descendants lead, where Linux lists those.
func addGroups(groups []int, process int) []int {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", process))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(word)
			if group, err := syscall.Getpgid(child); err == nil && group == child && child > 1 && !slices.Contains(groups, -group) {
				groups = append(groups, -group)
			}
			groups = addGroups(groups, child)
		}
	}
	return groups
}
