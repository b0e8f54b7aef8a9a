from conjoin.cli import main

main()
