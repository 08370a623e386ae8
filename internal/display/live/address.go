package live

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

const loopback = "127.0.0.1"

// splitAddress reads HOST:PORT, :PORT or PORT. Unlike package net, it takes a missing host to mean loopback.
func splitAddress(address string) (host, port string, err error) {
	port = address
	if strings.Contains(address, ":") {
		host, port, err = net.SplitHostPort(address)
	}
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", "", fmt.Errorf("%q is no address; give PORT or HOST:PORT, with a port from 0 to 65535", address)
	}
	return cmp.Or(host, loopback), port, nil
}

// reachableName returns the host to put in the URL of a server that was told to listen on the given one.
func reachableName(host string) string {
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsUnspecified() {
		return host
	}
	name, err := os.Hostname()
	if err != nil {
		return loopback
	}
	return name
}
