package otlp

import (
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"
)

// The variables that the SDK leaves to its user. It reads all the others itself.

// defaultEndpoint is the specification's. The exporter's own has https.
const defaultEndpoint = "http://localhost:4318/v1/traces"

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// exporterSetting returns the variable for traces if that is set, and else the one for all signals.
func exporterSetting(suffix string) (name, value string) {
	if name = "OTEL_EXPORTER_OTLP_TRACES_" + suffix; variable(name) == "" {
		name = "OTEL_EXPORTER_OTLP_" + suffix
	}
	return name, variable(name)
}

func isAskedFor(logger *slog.Logger) (wanted bool) {
	if strings.EqualFold(variable("OTEL_SDK_DISABLED"), "true") {
		return false
	}
	exporters := variable("OTEL_TRACES_EXPORTER")
	if exporters == "" {
		_, endpoint := exporterSetting("ENDPOINT")
		return endpoint != ""
	}
	for name := range strings.SplitSeq(strings.ToLower(exporters), ",") {
		switch name = strings.TrimSpace(name); name {
		case "none":
			return false
		case "otlp":
			wanted = true
		default:
			logger.Warn("OTEL_TRACES_EXPORTER: ignoring an exporter, as the only one is otlp", "exporter", name)
		}
	}
	return wanted
}

func checkProtocol() error {
	if name, protocol := exporterSetting("PROTOCOL"); protocol != "" && protocol != "http/protobuf" && protocol != "http/json" {
		return fmt.Errorf("%s: is %s; use http/protobuf or http/json, with the collector's HTTP port, usually 4318", name, protocol)
	}
	return nil
}

// checkEndpoint keeps the exporter from falling back to its default address. The error leaves the URL out, which may hold a secret.
func checkEndpoint(name, endpoint string) error {
	if parsed, err := url.Parse(endpoint); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return fmt.Errorf("%s: is not an http:// or https:// URL", name)
	}
	return nil
}
