from recurlab.cli import main

main()
