//go:build linux && amd64

package launch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/pin"
)

// family starts a child, and one that leaves for a session of its own. Each notes its id and waits for ever.
const family = `wait='echo $$ >>ids; exec tail -f /dev/null'; cd "$1"; sh -c "$wait" & setsid sh -c "$wait" & eval "$wait"`

func familyJob(dir string, traced bool) Job {
	job := Job{Command: []string{"sh", "-c", family, "sh", dir}, Log: filepath.Join(dir, "log"), Folder: dir, Timeout: time.Hour}
	if traced {
		job.Setting = pin.Setting{}.With(pin.Pinned, pin.WallClock, pin.ThreadOrder)
	}
	return job
}

func TestMain(m *testing.M) {
	if dir := os.Getenv("DANDY_TEST_FAMILY"); dir != "" {
		_, _ = Run(context.Background(), familyJob(dir, os.Getenv("DANDY_TEST_TRACED") == "true"))
		return
	}
	m.Run()
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func TestNoChildOutlivesItsRun(t *testing.T) {
	for _, traced := range []bool{false, true} {
		for name, signal := range map[string]syscall.Signal{"cancelled": 0, "hung up": syscall.SIGHUP, "killed": syscall.SIGKILL} {
			t.Run(name+" traced "+strconv.FormatBool(traced), func(t *testing.T) {
				if err := pin.ThreadOrder.Unavailable(); err != nil && traced {
					t.Skip(err)
				}
				t.Parallel()
				dir := t.TempDir()
				ctx, end := context.WithCancel(t.Context())
				defer end()
				ended := make(chan error, 1)
				if signal == 0 {
					go func() {
						_, err := Run(ctx, familyJob(dir, traced))
						ended <- err
					}()
				} else {
					parent := exec.CommandContext(ctx, os.Args[0])
					parent.Env = append(os.Environ(), "DANDY_TEST_FAMILY="+dir, "DANDY_TEST_TRACED="+strconv.FormatBool(traced))
					parent.Cancel = func() error { return parent.Process.Signal(signal) }
					parent.WaitDelay = 10 * time.Second // under nohup
					go func() { ended <- parent.Run() }()
				}
				var ids []string
				eventually(t, "the family to start", func() bool {
					text, _ := os.ReadFile(filepath.Join(dir, "ids"))
					ids = strings.Fields(string(text))
					return len(ids) == 3
				})
				time.Sleep(10 * lastLook)
				if end(); <-ended == nil {
					t.Error("the run ended by itself")
				}
				for _, id := range ids {
					eventually(t, "the end of process "+id, func() bool {
						stat, err := os.ReadFile("/proc/" + id + "/stat")
						return err != nil || strings.Contains(string(stat), ") Z ")
					})
				}
			})
		}
	}
}

func TestAnyOneClassCanBePinnedAndGivesTheSameEachTime(t *testing.T) {
	for class, script := range map[*pin.Class]string{
		pin.WallClock: `date +%s.%N; sleep 100; date +%s.%N`,
		pin.OSRandom:  `od -N8 /dev/urandom; cat /proc/sys/kernel/random/uuid`,
		pin.ProcessID: `sleep 100 & echo $$ $PPID $!; cat /proc/$$/comm; kill $!; wait`,
		pin.Addresses: `grep -E 'heap|stack' /proc/self/maps`,
		pin.CoreCount: `nproc; getconf _NPROCESSORS_ONLN; grep -c ^processor /proc/cpuinfo`,
		pin.FileOrder: `ls -f /usr/bin`,
	} {
		t.Run(class.Name, func(t *testing.T) {
			if err := class.Unavailable(); err != nil {
				t.Skip(err)
			}
			dir := t.TempDir()
			under := func(level pin.Level) string {
				job := Job{Command: []string{"sh", "-ec", script}, Log: filepath.Join(dir, "log"), Folder: dir, Timeout: time.Minute, Setting: pin.Setting{class: level}}
				if outcome, err := Run(t.Context(), job); err != nil || outcome.Error != "" {
					t.Fatalf("%v %+v", err, outcome)
				}
				log, _ := os.ReadFile(job.Log)
				return string(log)
			}
			if pinned, varied := under(pin.Pinned), under(1); pinned != under(pin.Pinned) || varied != under(1) || pinned == varied || len(pinned) < 6 {
				t.Errorf("pinned:\n%.500s\nvaried:\n%.500s", pinned, varied)
			}
		})
	}
}

func TestALineCanBePastedIntoAShell(t *testing.T) {
	words := []string{"printf", "%s|", "two words", "it's", "", "$HOME", "{out}", "*", "a\nb"}
	out, err := exec.Command("sh", "-c", Line(words)).Output()
	if want := strings.Join(words[2:], "|") + "|"; err != nil || string(out) != want {
		t.Errorf("%q %v", out, err)
	}
}
