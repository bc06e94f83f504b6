// Package browser tests the web UI in Chromium, against a real server.
// With BOTHY_SCREENSHOTS set to a folder, the tests save a picture of each page there.
package browser
