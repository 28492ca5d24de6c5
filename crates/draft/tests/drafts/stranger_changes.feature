Feature: A change to someone the call does not name
  Scenario: Who is paid?
    Given the balance of account "A" is 10
    When the clerk pays 4
    Then the balance of account "A" should be 14
