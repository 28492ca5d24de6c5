Feature: Sessions
  Scenario: Log in
    Given user "ada" is registered
    When user "ada" logs in
    Then user "ada" should be logged in
  Scenario: Unknown
    Given user "bob" is not registered
    When user "bob" logs in
    Then the login should fail
  Scenario: Log out
    Given user "ada" is logged in
    When user "ada" logs out
    Then user "ada" should be logged out
