from lexboot.cli import main

main()
