//go:build !js

package repeat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/importer"
)

const (
	// keptStderr is the end of a run's standard error that a report shows.
	keptStderr = 2 << 10
	// pipeGrace is how long a process that outlives the command may hold its standard error.
	pipeGrace = 2 * time.Second
	// sizeInterval is how often a growing log is measured.
	sizeInterval = 200 * time.Millisecond
)

var (
	errTimeout  = errors.New("timeout")
	errTooLarge = fmt.Errorf("wrote more than %d GiB of log and was stopped", importer.MaxUnpacked>>30)
)

// A tail keeps the last bytes written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p[max(0, len(p)-keptStderr):]...)
	*t = slices.Delete(*t, 0, max(0, len(*t)-keptStderr))
	return len(p), nil
}

// execute runs the command once, and notes in run how it failed, if it did.
func execute(parent context.Context, opts Options, number int, run *Run) error {
	limited, stop := context.WithTimeoutCause(parent, opts.Timeout, errTimeout)
	defer stop()
	ctx, cancel := context.WithCancelCause(limited)
	defer cancel(nil)

	fill := strings.NewReplacer("{out}", run.Log, "{run}", strconv.Itoa(number))
	args := make([]string, len(opts.Command))
	for i, arg := range opts.Command {
		args[i] = fill.Replace(arg)
	}
	var stderr tail
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stderr, cmd.WaitDelay = &stderr, pipeGrace
	if !slices.ContainsFunc(opts.Command, func(arg string) bool { return strings.Contains(arg, "{out}") }) {
		log, err := os.Create(run.Log)
		if err != nil {
			return err
		}
		defer log.Close()
		cmd.Stdout = log
	}
	isolate(cmd)
	began := time.Now()
	if err := cmd.Start(); err != nil {
		if parent.Err() != nil {
			return parent.Err()
		}
		return fmt.Errorf("cannot run the command: %w", err)
	}
	go watchSize(ctx, run.Log, cancel)
	err := cmd.Wait()
	run.Seconds, run.Stderr = time.Since(began).Seconds(), strings.TrimSpace(strings.ToValidUTF8(string(stderr), ""))
	switch cause := context.Cause(ctx); {
	case parent.Err() != nil:
		return parent.Err()
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
	case errors.Is(cause, errTimeout):
		run.Error = fmt.Sprintf("did not end within %s and was stopped (--timeout allows longer)", opts.Timeout)
	case cause != nil:
		run.Error = cause.Error()
	default:
		run.Error = "ended with " + err.Error()
	}
	return nil
}

// watchSize stops a program that prints in an endless loop before it fills the disk.
func watchSize(ctx context.Context, path string, cancel context.CancelCauseFunc) {
	ticker := time.NewTicker(sizeInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if info, err := os.Stat(path); err == nil && info.Size() > importer.MaxUnpacked {
				cancel(errTooLarge)
			}
		}
	}
}
