Feature: PIN
  Background:
    Given the PIN is 1234
  Scenario: Right
    Given the failed attempts are 2
    And the door is locked
    When the user enters 1234
    Then the door should be unlocked
    And the failed attempts should be 0
  Scenario: Wrong
    Given the failed attempts are 0
    And the door is locked
    When the user enters 9999
    Then the door should be locked
    And the failed attempts should be 1
