//go:build !js

package main

import (
	"fmt"
	"log/slog"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/dandyscope/dandyscope/server"
)

var _ = register[serveFlags]("serve", "Serve the game and the inspector, and host traces.")

type serveFlags struct {
	Addr  string   `default:"127.0.0.1:8080" help:"Address to listen on; 0.0.0.0:8080 lets other machines in."`
	Data  string   `placeholder:"DIR" env:"DANDY_DATA" help:"Folder for what is hosted (default: dandyscope in the user's data folder)."`
	Token string   `placeholder:"T" env:"DANDY_TOKEN" help:"Token needed to write and to list (default: none on loopback, else one is made)."`
	URL   string   `name:"url" placeholder:"URL" help:"The address people use, where a proxy is in front."`
	Host  []string `placeholder:"NAME" help:"Another host name to answer to."`

	LogFormat string `enum:"text,json" default:"text" help:"Form of the log: text or json."`
	LogLevel  string `enum:"debug,info,warn,error" default:"info" help:"debug adds every read to the log; warn leaves out writes."`

	MaxSize     byteSize `group:"Limits" placeholder:"1GiB" help:"Size of one file."`
	MaxUnpacked byteSize `group:"Limits" placeholder:"2GiB" help:"Size of one file once unpacked."`
	Quota       byteSize `group:"Limits" placeholder:"20GiB" help:"Size of all that is hosted."`
	Rate        int      `group:"Limits" placeholder:"200" help:"Requests a second from one address."`
	Connections int      `group:"Limits" placeholder:"2000" help:"Websockets at once."`

	Export string `group:"Instead of serving" xor:"instead" placeholder:"DIR" help:"Write the pages for a plain file host."`
	Backup string `group:"Instead of serving" xor:"instead" placeholder:"DIR" help:"Copy the data folder, even while a server is using it."`
}

func (*serveFlags) Help() string {
	return `Examples:

	dandy serve
	dandy serve --addr 0.0.0.0:8080 --data /srv/dandy
	dandy serve --url https://tools.example.com/dandy/
	dandy serve --data /srv/dandy --backup /mnt/backup/dandy`
}

// A byteSize is written as 500MB or 2GiB.
type byteSize int64

func (s *byteSize) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || n == 0 || n > math.MaxInt64 {
		return fmt.Errorf("%q is not a size above zero, such as 500MB or 2GiB", text)
	}
	*s = byteSize(n)
	return nil
}

func (f *serveFlags) Run(con *console) (err error) {
	log := f.logger(con)
	if f.Export != "" {
		return server.Export(con.ctx, f.Export, log)
	}
	if f.Data == "" {
		if f.Data, err = server.DataFolder(); err != nil {
			return err
		}
	}
	if f.Backup != "" {
		return server.Backup(f.Data, f.Backup)
	}
	s, err := server.Listen(server.Config{
		Addr: f.Addr, Data: f.Data, Token: f.Token, URL: f.URL, Hosts: f.Host, Log: log,
		Limits: server.Limits{
			Size: int64(f.MaxSize), Unpacked: int64(f.MaxUnpacked), Quota: int64(f.Quota),
			Rate: f.Rate, Connections: f.Connections,
		},
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(con.stdout, s.URL())
	if s.Token() != f.Token {
		// Not in the log, which is often sent elsewhere.
		fmt.Fprintln(con.stdout, "token:", s.Token())
	}
	log.Info("serving until Ctrl-C", "addr", f.Addr, "data", f.Data)
	return s.Serve(con.ctx)
}

func (f *serveFlags) logger(con *console) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.LogLevel)) // the flag's enum has checked it
	options := &slog.HandlerOptions{Level: level}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(con.stderr, options))
	}
	return slog.New(slog.NewTextHandler(con.stderr, options))
}
