//go:build !js

package api

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/dustin/go-humanize"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/socket"
	"github.com/dandyscope/dandyscope/server/internal/store"
)

// maxReport is held in memory whole. A soak's heat maps and failures take a fraction of it.
const maxReport = 8 << 20

func readJSON(r *http.Request, limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(text)) > limit:
		return nil, refusal.New(http.StatusRequestEntityTooLarge, "the body is over the limit of %s", humanize.IBytes(uint64(limit)))
	case !json.Valid(text):
		return nil, refusal.New(http.StatusBadRequest, "the body is not JSON")
	}
	return text, nil
}

func (a *API) postRoom(w http.ResponseWriter, r *http.Request) error {
	text, err := readJSON(r, socket.MaxText)
	if err != nil {
		return err
	}
	var room struct{ View string }
	if json.Unmarshal(text, &room) != nil {
		return refusal.New(http.StatusBadRequest, `the body is {"view": "a=…&b=…&frame=…"}`)
	}
	id, err := a.Rooms.Create(room.View)
	return answer(w, "id", id, err)
}

func (a *API) listRooms(w http.ResponseWriter, _ *http.Request) error {
	rooms, err := a.Store.Rooms(maxPage)
	return answer(w, "rooms", rooms, err)
}

func (a *API) postReport(w http.ResponseWriter, r *http.Request) error {
	name := store.CleanName(r.URL.Query().Get("name"))
	if name == "" {
		return refusal.New(http.StatusBadRequest, "a report needs a name: ?name=nightly")
	}
	text, err := readJSON(r, maxReport)
	if err != nil {
		return err
	}
	id, err := a.Store.PutReport(name, text)
	return answer(w, "id", id, err)
}

func (a *API) getReport(w http.ResponseWriter, r *http.Request) error {
	text, updated, err := a.Store.Report(r.PathValue("id"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Last-Modified", updated.UTC().Format(http.TimeFormat))
	_, _ = w.Write(text) // the client has gone
	return nil
}

func (a *API) listReports(w http.ResponseWriter, _ *http.Request) error {
	reports, err := a.Store.Reports(maxPage)
	return answer(w, "reports", reports, err)
}
