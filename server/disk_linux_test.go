package server_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dandyscope/dandyscope/server"
	"github.com/dandyscope/dandyscope/server/stream"
)

const smallDisk = "DANDY_TEST_SMALL_DISK"

func init() {
	state := os.Getenv(smallDisk)
	if state == "" {
		return
	}
	inChild = func(cfg server.Config) error {
		if err := syscall.Mount("tmpfs", cfg.Data, "tmpfs", 0, "size=2m"); err != nil {
			return fmt.Errorf("%s: %w", cannotMount, err)
		}
		if state != "full" {
			return nil
		}
		err := os.CopyFS(cfg.Data, os.DirFS("testdata/v1"))
		_ = os.WriteFile(filepath.Join(cfg.Data, "filler"), make([]byte, 2<<20), 0o600) // until it fails
		return err
	}
}

const cannotMount = "cannot mount"

// onSmallDisk starts a server whose folder is a real 2 MiB file system, which only its process can see.
func onSmallDisk(t *testing.T, state string) *host {
	t.Setenv(smallDisk, state)
	h, err := startProcess(t, server.Config{}, &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	})
	if _, unstarted := errors.AsType[*os.PathError](err); unstarted || err != nil && strings.Contains(err.Error(), cannotMount) {
		t.Skipf("this machine does not let a process mount a file system of its own: %v", err)
	}
	must(t, err)
	return h
}

func TestAServerStartsOnAFullDisk(t *testing.T) {
	h := onSmallDisk(t, "full")
	h.post("api/traces", hashLog(9, 9)).refused(t, http.StatusInsufficientStorage, "disk is full")
	if file := hashLog(1, 20); !bytes.Equal(h.get("api/traces/"+idOf(file)).body, file) || h.list("").Total != 2 {
		t.Error("what was stored cannot be read")
	}
	h.dial("ws/rooms/d4f3aecb9b9361f38ad62afba544f699", object{}).until("notes", notes(1))

	// The folder is of the first release, and is migrated once there is room.
	must(t, os.Remove(fmt.Sprintf("/proc/%d/root%s/filler", h.pid, h.cfg.Data)))
	if h.create("api/traces?name=again", hashLog(1, 20)); len(h.list("q=again").Traces) != 1 || len(h.list("q=pushed").Traces) != 1 {
		t.Errorf("%+v", h.list(""))
	}
}

func TestAFullDiskIsAClearErrorAndReadingGoesOn(t *testing.T) {
	h := onSmallDisk(t, "empty")
	file := hashLog(1, 40_000)
	first, room := h.create("api/traces", file), h.newRoom("frame=1")
	big := hashLog(2, 200_000)
	if _, err := h.client().Push(t.Context(), "big", bytes.NewReader(big), int64(len(big)), nil); err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("push: %v", err)
	}
	// Small files take what is left, down to where the index itself cannot grow.
	var r reply
	taken := int64(1)
	for ; ; taken++ {
		if r = h.post("api/traces", hashLog(int(taken)+10, 1)); r.status != http.StatusOK {
			break
		}
	}
	r.refused(t, http.StatusInsufficientStorage, "disk is full")
	w, err := stream.Dial(t.Context(), h.url, stream.Options{})
	if err == nil {
		_, _ = w.Write(big)
		err = w.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("stream: %v", err)
	}

	if !bytes.Equal(h.get("api/traces/"+first).body, file) || h.list("").Total != taken ||
		h.get("inspect").status != http.StatusOK || h.get("healthz").status != http.StatusOK {
		t.Error("reading does not go on")
	}
	member := h.dial(room, object{})
	member.send(object{"type": "view", "view": "frame=2", "n": 1})
	member.until("view", atSeq(1))

	if r := h.do("DELETE", "api/traces/"+first, nil); r.status != http.StatusNoContent {
		t.Errorf("deleting on a full disk: %d %s", r.status, r.body)
	}
	h.create("api/traces", hashLog(3, 1000))
}
