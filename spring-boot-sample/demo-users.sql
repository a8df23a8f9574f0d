-- The password is "wonderland". Her hashes are the MD5 of alice:example.com:wonderland, and of
-- alice@example.com:example.com:wonderland for phones that log in with the domain.
INSERT INTO subscriber (username, domain, ha1, ha1b)
VALUES ('alice', 'example.com', '93dfce8dfebfae8af4a726982429d23a', '5f3b4d392d62686136b6dcfbeec41c21');
