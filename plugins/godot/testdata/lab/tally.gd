extends Node

var count := 0
var born := randi()
