# Opens a small window beside the playground, from which the file in the first argument can be dragged.
package require tkdnd
wm title . "drag source"
wm geometry . 100x100+1180+0
pack [label .file -text file] -fill both -expand true
tkdnd::drag_source register .file DND_Files
bind .file <<DragInitCmd>> {list copy DND_Files [lrange $argv 0 0]}
