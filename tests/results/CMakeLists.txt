find_package(SQLite3 REQUIRED)
target_link_libraries(test_results PRIVATE SQLite::SQLite3)
