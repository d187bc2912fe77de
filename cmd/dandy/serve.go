//go:build !js

package main

import (
	"fmt"
	"log/slog"

	"github.com/dandyscope/dandyscope/server"
)

var _ = register[serveFlags]("serve", "Serve the game and the inspector, and host traces.")

type serveFlags struct {
	Addr   string `default:"127.0.0.1:8080" help:"Address to listen on."`
	Data   string `placeholder:"DIR" help:"Folder for hosted traces."`
	Token  string `placeholder:"T" env:"DANDY_TOKEN" help:"Token needed to write and to list."`
	Export string `placeholder:"DIR" help:"Write the pages for a plain file host, and exit."`
}

func (*serveFlags) Help() string { return "Example:\n\n  dandy serve" }

func (f *serveFlags) Run(con *console) error {
	log := slog.New(slog.NewTextHandler(con.stderr, nil))
	if f.Export != "" {
		return server.Export(con.ctx, f.Export, log)
	}
	s, err := server.Listen(server.Config{Addr: f.Addr, Data: f.Data, Token: f.Token, Log: log})
	if err != nil {
		return err
	}
	fmt.Fprintln(con.stdout, s.URL())
	return s.Serve(con.ctx)
}
