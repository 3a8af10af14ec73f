class_name Key
## Hides Godot's enum, as a game may.
