// Package ask tests searching and asking through the real programs, with a scripted language model.
package ask
