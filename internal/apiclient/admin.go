package apiclient

// AdminFlags are [Flags] for a command that a server key cannot run.
type AdminFlags struct {
	URL    string `default:"http://127.0.0.1:8080" help:"The Tiebreak server."`
	APIKey string `name:"api-key" placeholder:"KEY" help:"An admin key."`
}
