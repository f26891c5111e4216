mpireplay_layer(base USES fmt::fmt Boost::iostreams Threads::Threads)
