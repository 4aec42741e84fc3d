from segtrack_gui.application import main

main()
