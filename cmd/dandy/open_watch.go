//go:build !js

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/server"
)

// watchPeriod is how often the files are looked at. One that has not changed between two looks is taken as written.
const watchPeriod = 250 * time.Millisecond

// A watcher hosts each new version of the files of "dandy open --watch". It names the latest in a
// report on the server, which tells the page of every change.
type watcher struct {
	*pairFlags
	client *server.Client
	token  string

	hosted string   // the stamp of the version that was last read
	before []string // the ids of the version before the latest, which a page may still be fetching
	latest struct {
		Files   []string `json:"files"`
		Problem string   `json:"problem"` // why a newer version is not among them
	}
}

// start hosts the first version, and returns a link that always opens the latest.
func (w *watcher) start(con *console) (string, error) {
	if w.A == "-" || w.B == "-" {
		return "", errors.New("--watch needs files, and cannot watch standard input")
	}
	w.hosted = w.stamp()
	keys, err := w.host(con)
	if err != nil {
		return "", err
	}
	id, err := w.publish(con)
	for i := range w.latest.Files {
		keys.Set("ab"[i:i+1], fmt.Sprintf("watch:%s:%d", id, i))
	}
	// Without a frame, a reload opens at the latest version's divergence.
	keys.Del("frame")
	return w.client.URL() + "inspect#" + keys.Encode(), err
}

// run watches until Ctrl-C.
func (w *watcher) run(con *console) error {
	ticker := time.NewTicker(watchPeriod)
	defer ticker.Stop()
	for last := w.hosted; ; {
		select {
		case <-con.ctx.Done():
			return nil
		case <-ticker.C:
		}
		now := w.stamp()
		if now == last && now != w.hosted {
			w.hosted = now
			if err := w.update(con); err != nil && con.ctx.Err() == nil {
				return err
			}
		}
		last = now
	}
}

func (w *watcher) update(con *console) error {
	previous := w.latest.Files
	if _, err := w.host(con); err != nil {
		con.warnf("%v", err)
		w.latest.Problem = err.Error()
	} else {
		fmt.Fprintln(con.stderr, time.Now().Format(time.TimeOnly), "The files changed.")
		for _, id := range w.before {
			if !slices.Contains(previous, id) && !slices.Contains(w.latest.Files, id) {
				w.remove(con, id)
			}
		}
		w.before = previous
	}
	_, err := w.publish(con)
	return err
}

// host uploads the files as they are now, and returns the keys of their link.
func (w *watcher) host(con *console) (url.Values, error) {
	link, err := w.push(con, w.client)
	if err != nil {
		return nil, err
	}
	_, fragment, _ := strings.Cut(link, "#")
	keys, err := url.ParseQuery(fragment)
	w.latest.Files, w.latest.Problem = slices.Concat(keys["a"], keys["b"]), ""
	return keys, err
}

func (w *watcher) publish(con *console) (id string, err error) {
	return w.client.PutReport(con.ctx, "dandy open --watch", w.latest)
}

// remove keeps a day of runs from filling the disk. What it misses goes with the server's folder.
func (w *watcher) remove(con *console, id string) {
	request, err := http.NewRequestWithContext(con.ctx, http.MethodDelete, w.client.URL()+"api/traces/"+id, nil)
	if err != nil {
		return
	}
	request.Header.Set("Authorization", "Bearer "+w.token)
	if response, err := http.DefaultClient.Do(request); err == nil {
		_ = response.Body.Close()
	}
}

// stamp changes whenever a file does, or one in a folder.
func (w *watcher) stamp() string {
	var stamp strings.Builder
	for _, path := range []string{w.A, w.B} {
		target, _ := filepath.EvalSymlinks(path) // a path that is missing for now has no stamp
		_ = filepath.WalkDir(cmp.Or(target, path), func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil {
				if info, err := entry.Info(); err == nil {
					fmt.Fprintln(&stamp, name, info.Size(), info.ModTime().UnixNano())
				}
			}
			return nil
		})
	}
	return stamp.String()
}
