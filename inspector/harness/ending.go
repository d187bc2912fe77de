//go:build !js

package harness

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/inspector/harness/internal/crash"
)

// maxStderr is what a report shows of standard error.
const maxStderr = 4000

// endOf cuts standard error to its end, or to the start of what a runtime said last.
func endOf(stderr, message string) string {
	from := max(0, len(stderr)-maxStderr)
	if at := strings.LastIndex(stderr, message); message != "" && at >= 0 {
		from = min(from, at)
	}
	return strings.TrimSpace(strings.ToValidUTF8(stderr[from:min(len(stderr), from+maxStderr)], ""))
}

func died(frame int, status, stderr string) *Failure {
	message := crash.Message(stderr)
	end := endOf(stderr, message)
	f := crashed(frame, cmp.Or(message, status), end, crash.Site(end))
	if lines := strings.Split(end, "\n"); message == "" && strings.HasPrefix(status, "exit") && end != "" {
		// A game that exits of its own accord has usually just said why.
		f = crashed(frame, status+", after "+strconv.Quote(lines[len(lines)-1]), end, "")
	}
	return f
}

func hung(frame int, limit time.Duration, stderr string) *Failure {
	return &Failure{Kind: Hang, Frame: frame, silent: true, Summary: fmt.Sprintf("Frame %d did not end within %v.", frame, limit), Stack: endOf(stderr, "SIGQUIT")}
}
