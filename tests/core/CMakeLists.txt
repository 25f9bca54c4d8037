zermelo_tests(base_tests base zermelo_base)
