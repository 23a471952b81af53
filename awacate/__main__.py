from awacate.cli import main

main()
