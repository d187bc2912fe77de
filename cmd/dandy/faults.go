//go:build !js

package main

import (
	"fmt"
	"strings"

	"github.com/dandyscope/dandyscope/game"
)

var _ = register[faultsCommand]("faults", "List the mistakes that --fault can plant.")

type faultsCommand struct {
	JSON bool `name:"json" help:"Print the list as JSON."`
}

func (*faultsCommand) Help() string {
	return `Each comes with a command that finds it.

Example:
  dandy faults`
}

func (c *faultsCommand) Run(con *console) error {
	type entry struct {
		Name    string   `json:"name"`
		Summary string   `json:"summary"`
		Recipe  []string `json:"recipe"`
	}
	var entries []entry
	var text strings.Builder
	for _, f := range game.Faults() {
		entries = append(entries, entry{f.Name, f.Summary, f.Example.Flags()})
		fmt.Fprintf(&text, "%s\n  %s\n  %s\n\n", f.Name, f.Summary, commandLine("verify", f.Example.Flags()))
	}
	if c.JSON {
		return con.printJSON(entries)
	}
	_, err := fmt.Fprint(con.stdout, strings.TrimSuffix(text.String(), "\n"))
	return err
}
